"""The traits of single blocks, from which the features of members and candidates are made."""
