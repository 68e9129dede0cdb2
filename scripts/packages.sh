# shellcheck shell=bash
# Installs missing system packages with apt or Homebrew. Sourced by scripts/demo, scripts/test and .ci/run.

missing=()

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "This takes root, and there is no sudo. As root, run: $*"
    fi
}

# want APT_PACKAGE BREW_PACKAGE CHECK...: notes the package as missing unless the check succeeds.
want() {
    local package=$1
    if [[ $OSTYPE == darwin* ]]; then package=$2; fi
    shift 2
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

has_deb() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed ]]; }

has_postgres() {
    has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' || compgen -G '/usr/pgsql-*/bin/initdb' ||
        compgen -G "${HOMEBREW_PREFIX:-}/opt/postgresql*/bin/initdb"
}

# What it takes to build Constancia and to run its private Postgres.
want_basics() {
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has cargo || fail "Rust is missing. Install it (see https://rustup.rs), then run this again."
    if [[ $OSTYPE == darwin* ]] && has brew; then
        HOMEBREW_PREFIX=$(brew --prefix)
        export PKG_CONFIG_PATH=$HOMEBREW_PREFIX/opt/libpq/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    fi
    want build-essential gcc cc -E -include stdio.h -x c /dev/null
    want pkg-config pkgconf has pkg-config
    want libpq-dev libpq pkg-config --exists libpq
    want postgresql postgresql@17 has_postgres
    want ca-certificates ca-certificates test -e /etc/ssl/certs
    want curl curl has curl
}

boot_services() { find /etc/systemd/system/multi-user.target.wants /etc/rc[2-5].d -type l 2>/dev/null | sort || true; }

# Debian starts each server that it installs, now and at every boot. We only want the programs, so both are prevented.
# Nothing that is already installed is removed or restarted.
apt_install() (
    policy=/usr/sbin/policy-rc.d
    before=$(boot_services)
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f "$policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy"
    fi
    if [[ " $* " == *" postfix "* ]]; then
        as_root debconf-set-selections <<<'postfix postfix/main_mailer_type select No configuration'
    fi
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
        apt-get install -qq --no-install-recommends --no-upgrade --no-remove "$@" >&2
    comm -13 <(echo "$before") <(boot_services) | while read -r service; do as_root rm -f "$service"; done
)

install_missing() {
    ((${#missing[@]})) || return 0
    if [[ $OSTYPE == darwin* ]] && has brew; then
        say "Installing with Homebrew: ${missing[*]}"
        brew install "${missing[@]}"
    elif has apt-get; then
        say "Installing with apt (no service is started): ${missing[*]}"
        apt_install "${missing[@]}"
    else
        fail "Neither apt nor Homebrew is here. Install your system's equivalent of these, then run this again: ${missing[*]}"
    fi
    missing=()
}
