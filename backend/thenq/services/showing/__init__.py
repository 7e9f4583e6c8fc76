"""Sessions, notes and settings as the page, scripts and the readable copies show them."""
