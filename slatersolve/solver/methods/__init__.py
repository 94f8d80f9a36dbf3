"""The methods. Each is a function that improves the order and the bound of a `Task`."""
