"""What every layer needs: errors, files, text, bundled data and processes."""
