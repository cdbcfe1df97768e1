"""What can be tapped on the live page. The browser only follows these menus, and knows no rule."""
