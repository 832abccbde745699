"""Getting and running neural text encoders, for builds and servers alike.

`pretrained` finds one, `converting` turns it into the `files` that a model keeps, and `encoders`
runs those. The heavy libraries are imported on first use.
"""
