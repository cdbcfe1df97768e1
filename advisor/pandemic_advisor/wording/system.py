"""What to tell someone whose computer lacks a library that Numba or OR-Tools needs."""

import re

_WINDOWS = re.compile(r"DLL load failed|\.dll\b|WinError 126", re.IGNORECASE)
_LINUX = re.compile(r"(\S+\.so[.\d]*): cannot open shared object file")


def missing_library(error: BaseException | None) -> str | None:
    """One sentence on what to install, if that is what this error or one behind it comes to."""
    while error:
        if isinstance(error, ImportError | OSError):
            if found := _LINUX.search(str(error)):
                return f"The search needs {found[1]}: install it with your system's package manager."
            if _WINDOWS.search(str(error)):
                return (
                    "The search needs the Microsoft Visual C++ Redistributable:"
                    " install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and start again."
                )
        error = error.__cause__ or error.__context__
    return None
