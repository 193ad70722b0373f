"""The commands that menus, panels and the timeline trigger."""
