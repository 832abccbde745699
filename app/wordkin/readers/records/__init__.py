"""Files that hold many documents, each a record with named fields."""
