# shellcheck shell=bash
# What bin/start and bin/test share: finding and installing what they need.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
missing=()

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }

# Servers are often in sbin, which only root has on its PATH.
have() {
  local name
  for name; do
    PATH=$PATH:/usr/sbin:/usr/local/sbin command -v "$name" >/dev/null && return
  done
  return 1
}

package_manager() {
  local name
  for name in apt-get dnf pacman zypper apk brew; do
    have "$name" && echo "$name" && return
  done
}

packages_for() {
  case $1:$2 in
    apt-get:Redis) echo redis-server ;;
    pacman:Redis) echo valkey ;;
    *:Redis) echo redis ;;
    apt-get:Sentinel) echo redis-sentinel ;;
    apt-get:venv) echo "$(python_name)-venv" ;;
    apt-get:MariaDB) echo mariadb-server-core mariadb-client ;; # the programs, without a system service
    dnf:MariaDB) echo mariadb-server ;;
    apk:MariaDB) echo mariadb mariadb-client ;;
    *:MariaDB) echo mariadb ;;
    apt-get:MySQL-headers) echo build-essential pkg-config default-libmysqlclient-dev ;;
    dnf:MySQL-headers) echo gcc pkgconf mariadb-connector-c-devel ;;
    pacman:MySQL-headers) echo gcc pkgconf mariadb-libs ;;
    zypper:MySQL-headers) echo gcc pkgconf libmariadb-devel ;;
    apk:MySQL-headers) echo build-base pkgconf mariadb-connector-c-dev ;;
    brew:MySQL-headers) echo pkgconf mariadb-connector-c ;;
    apt-get:Python-headers) echo "$(python_name)-dev" ;;
    dnf:Python-headers | zypper:Python-headers) echo python3-devel ;;
    apk:Python-headers) echo python3-dev ;;
    apt-get:ps) echo procps ;;
    apt-get:chromium) echo chromium-headless-shell ;;
    *:chromium | *:nginx | *:openssl | *:git | *:curl | *:wrk) echo "$2" ;;
  esac
}

install_missing() {
  ((${#missing[@]})) || return 0
  local manager need packages=() sudo=() install
  manager=$(package_manager) || fail "Missing: ${missing[*]}. Install that, then run this again."
  for need in "${missing[@]}"; do
    # shellcheck disable=SC2207
    packages+=($(packages_for "$manager" "$need"))
  done
  ((${#packages[@]})) || fail "Missing: ${missing[*]}. Install that, then run this again."
  case $manager in
    apt-get) install=(env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends) ;;
    dnf | zypper) install=("$manager" install -y) ;;
    pacman) install=(pacman -S --needed --noconfirm) ;;
    apk) install=(apk add) ;;
    brew) install=(brew install) ;;
  esac
  install+=("${packages[@]}")
  say "Missing: ${missing[*]}. Installing ${packages[*]} with $manager."
  if [[ $manager != brew && $EUID != 0 ]]; then
    have sudo || fail "That needs root. As root, run: ${install[*]}"
    sudo=(sudo)
  fi
  if [[ $manager == apt-get ]]; then
    ${sudo[@]+"${sudo[@]}"} apt-get update -qq || true # one broken source need not stop the install
  fi
  ${sudo[@]+"${sudo[@]}"} "${install[@]}" >/dev/null || fail "That failed. The command was: ${install[*]}"
  missing=()
}

python_name() { "$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])'; }

need_python() {
  for python in "$venv/bin/python" python3 python3.14 python3.13 python3.12 python3.11; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" -c 'import ensurepip' 2>/dev/null || missing+=(venv)
      return
    fi
  done
  fail "This needs Python 3.11 or later, as python3 on the PATH."
}

need_redis() { have redis-server valkey-server || missing+=(Redis); }

# Takes the script's arguments. MySQL is not installed for you, since few systems have a package of it.
need_sql_server() {
  if [[ " $* " == *" --database"[=\ ]"mysql "* ]]; then
    have mysqld && have mysql && have mysqldump || fail "Put MySQL's mysqld, mysql and mysqldump on the PATH."
  else
    have mariadbd && have mariadb-install-db || missing+=(MariaDB)
  fi
}

# mysqlclient is the one package that has to be compiled.
need_mysql_headers() {
  "$python" -c 'import MySQLdb' 2>/dev/null && [[ $python == "$venv/bin/python" ]] && return
  if have brew; then
    PKG_CONFIG_PATH=$(brew --prefix)/opt/mariadb-connector-c/lib/pkgconfig:${PKG_CONFIG_PATH:-}
    export PKG_CONFIG_PATH
  fi
  if ! { have cc && have pkg-config && { pkg-config mysqlclient || pkg-config libmariadb; }; }; then
    missing+=(MySQL-headers)
  fi
  local include
  include=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
  [[ -f $include/Python.h ]] || missing+=(Python-headers)
}

# Takes pinned requirements on standard input, and options for pip. .venv remembers them, so a second run skips pip.
install_requirements() {
  local record=$venv/installed.txt wanted new
  wanted=$(grep '^[a-z]')
  if [[ $python != "$venv/bin/python" ]]; then
    say "Making .venv"
    "$python" -m venv --clear "$venv"
    python=$venv/bin/python
  fi
  [[ -s $record ]] || echo "# nothing yet" >"$record"
  new=$(grep -Fxv -f "$record" <<<"$wanted") || return 0
  say "Installing Python packages"
  "$python" -c 'import pip' 2>/dev/null || "$python" -m ensurepip >/dev/null
  printf '%s\n' "$new" >"$venv/wanted.txt"
  "$python" -m pip install --quiet --disable-pip-version-check --no-deps "$@" -r "$venv/wanted.txt"
  printf '%s\n' "$wanted" >"$record"
}
