"""The kinds of fault, and the findings that the logs give for them."""
