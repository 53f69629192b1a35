"""The site layer: settings, lessons, pages, and writing and serving them.

Each of these imports only those before it: output, sources, theme, settings, project,
markdown, blocks, pages, and last the commands (preview, build, new).
"""
