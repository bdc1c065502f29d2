#!/bin/sh
set -eu
name=$(ctx node name)
rm -rf "${folder:?}/${name:?}"
echo "removed $name" >>"$folder/history"
