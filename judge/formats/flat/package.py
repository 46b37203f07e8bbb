"""Detects whether a folder is Hydro's, Luogu's or a bare folder of tests, and reads it."""

from msgspec.structs import replace

from judge.formats.flat import bare, hydro, luogu
from judge.formats.folder import Folder
from judge.formats.foreign import DATA_FOLDERS
from judge.formats.unsupported import require_bare
from judge.model.package import Package
from judge.yamlfile import YamlFile

_CONFIGS = ("config.yaml", "config.yml")


def read(folder: Folder, file: YamlFile | None) -> Package:
    """`file` is the problem.yaml of a Hydro export."""
    inner = [path for path in folder.entries() if path.name.lower() in DATA_FOLDERS and path.is_dir()]
    configs = (folder.find(*_CONFIGS, within=place) for place in (folder.path, *inner))
    path = next(filter(None, configs), None)
    if not (path or file):
        require_bare(folder)
        return bare.read(folder, folder.path)
    top = path.parent if path else next(iter(inner), folder.path)
    config = folder.yaml(path) if path else None
    if config and luogu.is_luogu(config):
        names_inner_files = any(folder.find(str(key).lower(), within=each) for each in inner[:1] for key in config.data)
        package = luogu.read(folder, inner[0] if names_inner_files else top, config)
    else:
        package = hydro.HydroReader(folder, top, config).read()
    title = file.data.get("title") if file and isinstance(file.data, dict) else None
    statement = folder.find("problem_en.md", "problem.md", "problem_zh.md")
    return replace(package, title=str(title or package.title), statement=folder.text(statement) if statement else "")
