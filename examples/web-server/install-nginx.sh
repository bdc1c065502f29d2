#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y nginx

cat > /var/www/html/index.html <<'PAGE'
<!doctype html>
<title>__GREETING__</title>
<h1>__GREETING__</h1>
PAGE
