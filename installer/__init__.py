"""Setting ArchClust up in a checkout, and building its installers. None of this is shipped."""
