#!/bin/sh
# Starts the program that this file is named after, through any link to it.
self=$(readlink -f "$0")
exec "${self%/*}/python/bin/python3" -I "${self%/*}/start.py" "${self##*/}" "$@"
