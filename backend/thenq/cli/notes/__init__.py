"""Commands that change and show notes. They work while the app is stopped."""
