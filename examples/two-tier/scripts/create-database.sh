#!/bin/sh
set -eu
mkdir -p "$folder/database"
ctx node attributes url = "postgres://$address:$(ctx node properties port)/app"
echo "installed database" >>"$folder/history"
