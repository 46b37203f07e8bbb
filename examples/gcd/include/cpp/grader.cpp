#include <iostream>

#include "gcd.h"

int main() {
    long a, b;
    std::cin >> a >> b;
    std::cout << gcd(a, b) << "\n";
}
