"""What `prepare` builds for a grid."""
