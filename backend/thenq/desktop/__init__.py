"""The tray icon and the windows."""
