"""The stages that every package goes through, and the record of which are done."""
