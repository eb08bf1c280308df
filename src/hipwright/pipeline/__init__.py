"""The plan of a build, and the stages that carry it out."""
