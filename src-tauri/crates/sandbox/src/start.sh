# Leads up to a command. It runs inside the sandbox, so a link left in the workspace cannot lead it out.
command=$1 inherited=$2 file_limit=$3 memory_limit=$4 python=$5

# Errand sends a line once it is ready to end all that follows.
read -r _ || exit
exec </dev/null
# A library of Errand's, or whatever started it, may have left a descriptor open across exec.
for descriptor in $inherited; do eval "exec $descriptor>&-"; done
{ ulimit -c 0; ulimit -f "$file_limit"; ulimit -d "$memory_limit"; } 2>/dev/null

[ -d "$TMPDIR" ] && [ -d "$HOME" ] || mkdir -p "$HOME" "$TMPDIR"

# A virtual environment over the system's packages, where pip may install whoever manages that Python. Making it with
# `venv` would start Python for every thread, and on a Mac without developer tools that opens a dialog.
bin=$HOME/python/bin
if [ -n "$python" ] && ! [ "$bin/python3" -ef "$python" ]; then
    mkdir -p "$bin"
    printf 'home = %s\ninclude-system-site-packages = true\n' "${python%/*}" >"$bin/../pyvenv.cfg"
    printf '#!/bin/sh\nexec "${0%%/*}/python3" -m pip "$@"\n' >"$bin/pip"
    chmod +x "$bin/pip"
    ln -sf pip "$bin/pip3"
    ln -sf python3 "$bin/python"
    ln -sf "$python" "$bin/python3"
fi

exec -a bash "$BASH" -c -- "$command"
