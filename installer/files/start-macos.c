/* The executable of the Mac application, which runs start.py in its own process.
 *
 * macOS grants access to Documents, Desktop and Downloads to a process's executable. With a script there, or a program
 * that hands over to Python's, the one that asks is not the application. macos.py defines PYTHON and LIBRARY.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fail(const char *cause) {
    fprintf(stderr, "ArchClust could not start. Installing it again may help.\n%s\n", cause);
    return 1;
}

static char *joined(const char *folder, const char *name) {
    char *path = malloc(strlen(folder) + strlen(name) + 2);
    sprintf(path, "%s/%s", folder, name);
    return path;
}

int main(int count, char **words) {
    Dl_info self;
    char own_path[PATH_MAX];
    if (!dladdr((void *)fail, &self) || !realpath(self.dli_fname, own_path))
        return fail("It cannot find its own folder.");
    char *contents = dirname(strdup(dirname(own_path)));
    char *resources = joined(contents, "Resources");

    void *library = dlopen(joined(resources, LIBRARY), RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return fail(dlerror());
    int (*python_main)(int, char **) = (int (*)(int, char **))dlsym(library, "Py_BytesMain");
    if (!python_main)
        return fail(dlerror());

    /* Python finds its own library from the first word. */
    char *start[] = {joined(resources, PYTHON), "-I", joined(resources, "start.py"), "archclust"};
    int start_count = sizeof start / sizeof *start;
    char **all = calloc(start_count + count, sizeof *all);
    memcpy(all, start, sizeof start);
    memcpy(all + start_count, words + 1, (count - 1) * sizeof *all);
    return python_main(start_count + count - 1, all);
}
