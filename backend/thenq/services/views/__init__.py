"""The JSON that scripts and the page see. It draws on every subject."""
