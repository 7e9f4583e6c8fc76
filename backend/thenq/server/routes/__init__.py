"""The routes, by subject. The port and the private socket both serve `routes`, and only the port `page_routes`."""
