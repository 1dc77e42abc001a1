/* Loads a baked volume, and prints its value in the middle. */
#include <noisebake.h>
#include <stdio.h>

int main(int count, char **arguments) {
    static unsigned char bytes[4 << 20];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fputs("usage: game VOLUME.ktx2\n", stderr);
        return 1;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    nb_volume volume = nb_volume_from_ktx2(bytes, size);
    if (volume.error) {
        fprintf(stderr, "%s: %s\n", arguments[1], volume.error);
        return 1;
    }
    printf("%f\n", nb_volume_sample(&volume, 0, 0.5, 0.5, 0.5));
    return 0;
}
