/* A plain C loop over liboqs's verification, for clock_overhead.py. Returns the median in ns. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

typedef int verify_function(void *, const char *, size_t, const char *, size_t, const char *);

static int ascending(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

int64_t median_ns(verify_function *verify, void *scheme, int calls, int cases, char **keys,
                  char **messages, size_t message_bytes, char **signatures, size_t signature_bytes) {
    int64_t elapsed[calls];
    for (int call = 0; call < calls; call++) {
        int i = call % cases;
        struct timespec start, end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        int status = verify(scheme, messages[i], message_bytes, signatures[i], signature_bytes, keys[i]);
        clock_gettime(CLOCK_MONOTONIC, &end);
        if (status != 0) return -1;
        elapsed[call] = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    }
    qsort(elapsed, calls, sizeof elapsed[0], ascending);
    return elapsed[calls / 2];
}
