#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[1024];
    while (fgets(line, sizeof line, stdin)) system(line);
}
