"""Where Numba keeps a bundle's compiled code. start.py names this class to it."""

from numba.core.caching import UserProvidedCacheLocator


class BundleLocator(UserProvidedCacheLocator):
    """Finds the code wherever, and whenever, the bundle was installed. The folder's name already tells the build."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return ""

    def get_source_stamp(self) -> None:
        return None
