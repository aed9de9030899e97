"""What is exported, where counts are kept, and how they are written out."""
