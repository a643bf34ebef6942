"""What a build system needs: variants, flags and dependencies."""
