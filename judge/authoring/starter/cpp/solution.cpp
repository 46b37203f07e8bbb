// The reference solver. It also supplies any missing .ans file.
#include <iostream>
#include <map>

int main() {
    int n, target;
    std::cin >> n >> target;
    std::map<int, int> seen;
    for (int position = 1; position <= n; position++) {
        int value;
        std::cin >> value;
        if (seen.count(target - value)) {
            std::cout << seen[target - value] << ' ' << position << '\n';
            return 0;
        }
        seen[value] = position;
    }
}
