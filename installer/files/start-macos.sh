#!/bin/sh
# Python is run through the link in this folder, so that macOS takes it for the application.
here=$(cd "$(dirname "$0")" && pwd)
exec "$here/python" -I "$here/../Resources/start.py" archclust "$@"
