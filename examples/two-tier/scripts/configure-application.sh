#!/bin/sh
set -eu
mkdir -p "$folder/application"
export CONFIGURATION="$folder/application/app.conf"
printf 'database=%s\nworkers=%s\nlog_level=%s\n' "$database_url" "$workers" "$log_level" >"$CONFIGURATION"
ctx logger info [ "Configured $workers workers" ]
echo "installed application" >>"$folder/history"
