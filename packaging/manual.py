"""Prints the man page or the bash completion, from the command line's own parser."""

import argparse
import sys

from htcondor_exporter import __version__
from htcondor_exporter.cli import build_parser

_FILES = {
    "/etc/htcondor-exporter/config.yml": "The settings of htcondor-exporter.service.",
    "/etc/htcondor-exporter/NAME.yml": "The settings of htcondor-exporter@NAME.service, for a second log folder.",
    "/etc/default/htcondor-exporter": "May set ARGS, flags that override the service's settings.",
    "/var/lib/htcondor-exporter/": "The service's state.",
    "/usr/share/htcondor-exporter/": "Alert rules, runbooks and dashboards.",
    "/usr/share/doc/htcondor-exporter/": "The manual.",
}
_ENVIRONMENT = {
    "HTCONDOR_EXPORTER_LISTEN_ADDRESS": "The default of --web.listen-address.",
    "STATE_DIRECTORY": "The default of --state-dir.",
}
_STATUSES = {
    "0": "Success, whatever was found.",
    "1": "A failure, such as a log folder that cannot be read.",
    "2": "A wrong setting.",
    "status": "This command exits as a Nagios plugin does: 0 OK, 1 warning, 2 critical, 3 unknown.",
}
_OPERANDS: dict[object, str] = {"+": "{}...", "*": "[{}...]"}  # By argparse's nargs.


def _commands(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    [action] = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    return dict(action.choices)


def _flags(parser: argparse.ArgumentParser) -> list[str]:
    return [flag for action in parser._actions for flag in action.option_strings]


def _roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("`", "").replace("'", "\\(aq")


def _list(items: dict[str, str]) -> list[str]:
    return [f".TP\n\\fB{_roff(term)}\\fR\n{_roff(text)}" for term, text in items.items()]


def _term(action: argparse.Action) -> str:
    value = "|".join(map(str, action.choices or ())) or action.metavar or action.dest.upper()
    return f"{', '.join(action.option_strings)} {'' if action.nargs == 0 else value}".strip()


def man(parser: argparse.ArgumentParser) -> str:
    shared = _flags(parser)
    lines = [
        f'.TH HTCONDOR\\-EXPORTER 1 "" "{parser.prog} {__version__}" "User Commands"\n.ad l\n.nh',
        ".SH NAME\nhtcondor\\-exporter \\- Prometheus exporter for HTCondor's logs",
        ".SH SYNOPSIS\n.B htcondor\\-exporter\n.I COMMAND\n.RI [ OPTION ...]",
        f".SH DESCRIPTION\n{_roff(parser.description or '')}",
        ".SH OPTIONS",
        *_list({_term(action): action.help or "" for action in parser._actions if action.option_strings}),
        ".SH COMMANDS",
    ]
    for name, command in _commands(parser).items():
        own = [action for action in command._actions if not set(action.option_strings) & set(shared)]
        operands = [_OPERANDS.get(each.nargs, "{}").format(_term(each)) for each in own if not each.option_strings]
        text = command.description or ""
        lines += [f".SS {' '.join([name, *operands])}", _roff(f"{text[:1].upper()}{text[1:]}.")]
        lines += _list({_term(action): action.help or "" for action in own})
    for title, items in (("ENVIRONMENT", _ENVIRONMENT), ("FILES", _FILES), ("EXIT STATUS", _STATUSES)):
        lines += [f".SH {title}", *_list(items)]
    return "\n".join(lines)


def bash(parser: argparse.ArgumentParser) -> str:
    commands = _commands(parser)
    values, flags = [], []
    for name, command in [("", parser), *commands.items()]:
        for action in command._actions:
            if action.option_strings and action.nargs != 0:
                pattern = "|".join(f"{name}:{flag}" for flag in action.option_strings)
                values.append(f"    {pattern}) words='{' '.join(map(str, action.choices or ()))}' ;;")
        if name:
            flags.append(f"    {name}:*) [[ $current == -* ]] && words='{' '.join(_flags(command))}' ;;")
    cases = "\n".join([*values, *flags, f"    *) words='{' '.join([*commands, *_flags(parser)])}' ;;"])
    return f"""\
_htcondor_exporter() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} command= word words=
  # Bash splits --flag=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {"|".join(commands)}) command=$word && break ;; esac
  done
  case $command:$previous in
{cases}
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
# With nothing to offer, bash completes file names.
complete -o default -F _htcondor_exporter htcondor-exporter"""


if __name__ == "__main__":
    print({"man": man, "bash": bash}[sys.argv[1]](build_parser()))
