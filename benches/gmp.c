/* The GMP programs that compare.py times. Each takes the best route that GMP's manual offers for its job. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmp.h>

typedef struct { long x, y; } Point;

static void need(int condition) {
    if (!condition) {
        fputs("usage: gmp empty N M | horse N M X Y | grid FILE | points FILE | squares N\n", stderr);
        exit(2);
    }
}

static void free_paths(mpz_t paths, long down, long right) { mpz_bin_uiui(paths, down + right, down); }

static mpz_t *zeros(long count) {
    mpz_t *numbers = malloc(count * sizeof *numbers);
    while (count--) mpz_init(numbers[count]);
    return numbers;
}

/* Multiplies a fraction by to!/from!. */
static void rescale(mpq_t fraction, long from, long to) {
    for (; from < to; from++) mpz_mul_ui(mpq_numref(fraction), mpq_numref(fraction), from + 1);
    for (; from > to; from--) mpz_mul_ui(mpq_denref(fraction), mpq_denref(fraction), from);
}

/* Multiplies a fraction by free_paths(x+dx, y+dy) / free_paths(x, y). */
static void nudge(mpq_t fraction, long x, long y, long dx, long dy) {
    rescale(fraction, x + y, x + y + dx + dy);
    rescale(fraction, x + dx, x);
    rescale(fraction, y + dy, y);
}

/* The catalogue's one-horse identity. Its nine terms are short multiples of the paths through the horse. */
static void horse(mpz_t count, long n, long m, long x, long y) {
    static const Point terms[9] = {{-2, 2}, {-1, 1}, {0, 0}, {1, -1}, {2, -2}, {0, -3}, {-3, 0}, {2, -3}, {-3, 2}};
    mpz_t *legs = zeros(2);
    mpq_t lost, term;
    mpq_inits(lost, term, NULL);
    for (int i = 0; i < 9; i++) {
        mpq_set_si(term, i < 5 ? 1 : -1, 1);
        nudge(term, x, y, terms[i].x, terms[i].y);
        nudge(term, n - x, m - y, terms[i].y, terms[i].x);
        mpq_canonicalize(term);
        mpq_add(lost, lost, term);
    }
    free_paths(legs[0], x, y);
    free_paths(legs[1], n - x, m - y);
    mpz_mul(legs[0], legs[0], mpq_numref(lost));
    mpz_mul(legs[0], legs[0], legs[1]);
    mpz_divexact(legs[0], legs[0], mpq_denref(lost));
    free_paths(count, n, m);
    mpz_sub(count, count, legs[0]);
}

/* One rolling row, added in place. */
static void grid(mpz_t count, FILE *file) {
    long rows, columns;
    need(file && fscanf(file, "%ld %ld\n", &rows, &columns) == 2);
    char *line = malloc(columns + 1);
    mpz_t *row = zeros(columns);
    mpz_set_ui(row[0], 1);
    while (fread(line, columns + 1, 1, file) == 1)
        for (long y = 0; y < columns; y++) {
            if (line[y] != '.') mpz_set_ui(row[y], 0);
            else if (y > 0) mpz_add(row[y], row[y], row[y - 1]);
        }
    mpz_swap(count, row[columns - 1]);
}

static int by_row(const void *first, const void *second) {
    const Point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Inclusion-exclusion by the first blocked point that a path meets. */
static void points(mpz_t count, FILE *file) {
    Point goal;
    long blocked;
    need(file && fscanf(file, "%ld %ld %ld", &goal.x, &goal.y, &blocked) == 3);
    Point *stops = malloc((blocked + 1) * sizeof *stops);
    for (long i = 0; i < blocked; i++) need(fscanf(file, "%ld %ld", &stops[i].x, &stops[i].y) == 2);
    qsort(stops, blocked, sizeof *stops, by_row);
    stops[blocked] = goal;
    mpz_t *first = zeros(blocked + 1);
    for (long to = 0; to <= blocked; to++) {
        free_paths(first[to], stops[to].x - 1, stops[to].y - 1);
        for (long from = 0; from < to; from++) {
            if (stops[from].y > stops[to].y) continue;
            free_paths(count, stops[to].x - stops[from].x, stops[to].y - stops[from].y);
            mpz_submul(first[to], first[from], count);
        }
    }
    mpz_swap(count, first[blocked]);
}

/* Counts the n for which the sum of C(n,k)^2, term by term as written, is C(2n,n). */
static void squares(mpz_t count, long last) {
    mpz_t term, rest;
    mpz_inits(term, rest, NULL);
    for (long n = 0; n <= last; n++) {
        mpz_bin_uiui(rest, 2 * n, n);
        for (long k = 0; k <= n; k++) {
            mpz_bin_uiui(term, n, k);
            mpz_submul(rest, term, term);
        }
        mpz_add_ui(count, count, mpz_sgn(rest) == 0);
    }
}

int main(int argc, char **argv) {
    mpz_t count;
    mpz_init(count);
    need(argc >= 3);
    const char *job = argv[1];
    if (!strcmp(job, "empty") && argc == 4) free_paths(count, atol(argv[2]), atol(argv[3]));
    else if (!strcmp(job, "horse") && argc == 6) horse(count, atol(argv[2]), atol(argv[3]), atol(argv[4]), atol(argv[5]));
    else if (!strcmp(job, "grid")) grid(count, fopen(argv[2], "r"));
    else if (!strcmp(job, "points")) points(count, fopen(argv[2], "r"));
    else if (!strcmp(job, "squares")) squares(count, atol(argv[2]));
    else need(0);
    mpz_out_str(stdout, 10, count);
    putchar('\n');
}
