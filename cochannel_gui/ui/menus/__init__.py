"""The menus, which define every action and its keys."""
