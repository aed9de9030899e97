"""What is known of each kind of fault. `known/` has one file for each."""
