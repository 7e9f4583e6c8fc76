"""`thenq --help`, and the table of commands behind it."""

import importlib
import pkgutil
import re

import click

from thenq import cli


def defined_commands():
    modules = (importlib.import_module(each.name) for each in pkgutil.walk_packages(cli.__path__, "thenq.cli."))
    return [command for each in modules if hasattr(each, "commands") for command in each.commands.commands.values()]


def test_every_command_can_be_called_and_is_in_one_group_unless_hidden():
    context, defined = click.Context(cli.thenq), defined_commands()
    assert [cli.thenq.get_command(context, each.name) for each in defined] == defined
    grouped = [name for names in cli.GROUPS.values() for name in names]
    assert sorted(grouped) == sorted(each.name for each in defined if not each.hidden)


def test_the_help_names_every_command_within_a_screen_and_a_half(world):
    text = world.thenq("--help", env={"COLUMNS": "80"}).stdout
    assert len(text.splitlines()) <= 36
    assert max(map(len, text.splitlines())) <= 80
    listed = re.findall(r"[\w-]+", text.partition("All commands")[2].partition("\n")[2])
    assert listed == [word for title, names in cli.GROUPS.items() for word in (title, *names)]
    everyday = re.findall(r"^  (\S+)", text.partition("Everyday commands:")[2].partition("\n\n")[0], re.MULTILINE)
    assert everyday and set(everyday) <= set(listed)
    assert "3 held, 4 unconfirmed" in text and "A target T is" in text
