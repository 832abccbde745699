"""From the socket to a handler: `protocol`, `middleware`, `dispatch`, and then `fast_get`."""
