#!/bin/sh
# Adds this folder's app to the current user's menu, and lets it open projects and recordings.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
install -Dm644 "$here/icon.svg" "$data/icons/hicolor/scalable/apps/cochannel-gui.svg"
install -Dm644 "$here/cochannel-gui.xml" "$data/mime/packages/cochannel-gui.xml"
mkdir -p "$data/applications"
# The desktop entry specification escapes a quoted path twice.
program=$(printf '%s' "$here/cochannel-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/cochannel-gui.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/cochannel-gui.desktop"
update-mime-database "$data/mime"
update-desktop-database "$data/applications" || true
echo "Installed. Keep this folder where it is."
