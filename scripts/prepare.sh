#!/bin/sh
# npm runs this before it packs the package or installs it from git. The package holds only the executable.
set -eu

# For `npm install -g <git URL>`, npm passes the -g on to the install that it runs in its temporary clone.
# That installs no dependencies, and links the clone where the package is about to be unpacked.
case "$PWD" in */_cacache/tmp/git-clone*)
  installed="${npm_config_global_prefix:-}/lib/node_modules/turnbook"
  if [ -L "$installed" ] && [ "$installed" -ef . ]; then
    [ -z "${_PACOTE_NO_PREPARE_:-}" ] || exit 0
    rm "$installed"
    mkdir "$installed"
  fi
esac
unset npm_config_global npm_config_location npm_config_prefix

[ -x node_modules/.bin/bun ] || { npm ci --ignore-scripts --include=dev && npm rebuild bun; } >&2
npm run --silent build
