"""Proposes candidate lists on a page and picks the one that its title promises."""
