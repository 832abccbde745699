"""What every stage runs on: tasks, memory, progress, compiling and blocks. Start at `runner`."""
