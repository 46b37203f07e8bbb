# What a class hands in for: given n and then n numbers, print the commonest, or the smallest of those that tie.
# Each student's copy has its own name in place of $numbers. The wrong ones break a tie the other way.

python:
  - verdict: AC
    source: |
      n = int(input())
      $numbers = list(map(int, input().split()))
      best = $numbers[0]
      for x in $numbers:
          if $numbers.count(x) > $numbers.count(best):
              best = x
          elif $numbers.count(x) == $numbers.count(best) and x < best:
              best = x
      print(best)
  - verdict: AC
    source: |
      import sys

      def main():
          $numbers = [int(word) for word in sys.stdin.read().split()[1:]]
          counts = {}
          for x in $numbers:
              counts[x] = counts.get(x, 0) + 1
          print(min(counts, key=lambda x: (-counts[x], x)))

      if __name__ == "__main__":
          main()
  - verdict: AC
    source: |
      from collections import Counter

      input()
      $numbers = Counter(map(int, input().split()))
      most = max($numbers.values())
      print(min(x for x, count in $numbers.items() if count == most))
  - verdict: AC
    source: |
      import math

      # count every number, then look for the winner
      n = int(input())
      $numbers = input().split()
      counts = [0] * 1001
      for i in range(n):
          counts[int($numbers[i])] += 1
      most = -math.inf
      for x in range(len(counts)):
          if counts[x] > most:
              most = counts[x]
              answer = x
      print(f"{answer}")
  - verdict: WA
    source: |
      n = int(input())
      $numbers = [int(x) for x in input().split()]
      pairs = []
      for x in set($numbers):
          pairs.append(($numbers.count(x), x))
      pairs.sort()
      print(pairs[-1][1])
  - verdict: AC
    source: |
      import heapq
      import sys
      from collections import defaultdict

      input = sys.stdin.readline

      def solve():
          n = int(input())
          $numbers = defaultdict(int)
          for x in map(int, input().split()):
              $numbers[x] += 1
          heap = [(-count, x) for x, count in $numbers.items()]
          heapq.heapify(heap)
          sys.stdout.write(str(heap[0][1]) + "\n")

      solve()
  - verdict: AC
    source: |
      def mode(values):
          """Returns the most frequent value."""
          return max(sorted(set(values)), key=values.count)

      n = int(input())
      $numbers = list(map(int, input().split()))
      print(mode($numbers))
  - verdict: AC
    source: |
      from itertools import groupby
      from typing import List

      class Solution:
          def mode(self, $numbers: List[int]) -> int:
              runs = [(-len(list(run)), x) for x, run in groupby(sorted($numbers))]
              return min(runs)[1]

      if __name__ == "__main__":
          input()
          print(Solution().mode([int(x) for x in input().split()]))

java:
  - verdict: AC
    source: |
      import java.util.Scanner;

      public class Main {
          public static void main(String[] args) {
              Scanner in = new Scanner(System.in);
              int n = in.nextInt();
              int[] $numbers = new int[1001];
              for (int i = 0; i < n; i++) $numbers[in.nextInt()]++;
              int best = 0;
              for (int x = 0; x <= 1000; x++) if ($numbers[x] > $numbers[best]) best = x;
              System.out.println(best);
          }
      }
  - verdict: AC
    source: |
      import java.io.*;
      import java.util.*;

      public class Main {
          public static void main(String[] args) throws IOException {
              BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
              in.readLine();
              StringTokenizer words = new StringTokenizer(in.readLine());
              TreeMap<Integer, Integer> $numbers = new TreeMap<>();
              while (words.hasMoreTokens()) {
                  int x = Integer.parseInt(words.nextToken());
                  $numbers.put(x, $numbers.getOrDefault(x, 0) + 1);
              }
              int best = $numbers.firstKey();
              for (Map.Entry<Integer, Integer> entry : $numbers.entrySet()) {
                  if (entry.getValue() > $numbers.get(best)) best = entry.getKey();
              }
              System.out.println(best);
          }
      }
  - verdict: AC
    source: |
      import java.util.*;

      public class Main {
          static int mode(List<Integer> $numbers) {
              Map<Integer, Integer> counts = new HashMap<>();
              for (int x : $numbers) counts.merge(x, 1, Integer::sum);
              $numbers.sort((a, b) -> counts.get(a).equals(counts.get(b)) ? a - b : counts.get(b) - counts.get(a));
              return $numbers.get(0);
          }

          public static void main(String[] args) {
              Scanner in = new Scanner(System.in);
              List<Integer> values = new ArrayList<>();
              for (int n = in.nextInt(); n > 0; n--) values.add(in.nextInt());
              System.out.println(mode(values));
          }
      }
  - verdict: WA
    source: |
      import java.util.Arrays;
      import java.util.Scanner;

      public class Main {
          public static void main(String[] args) {
              Scanner in = new Scanner(System.in);
              int[] $numbers = new int[in.nextInt()];
              for (int i = 0; i < $numbers.length; i++) $numbers[i] = in.nextInt();
              Arrays.sort($numbers);
              int best = 0, most = 0, run = 0;
              for (int i = 0; i < $numbers.length; i++) {
                  run = i > 0 && $numbers[i] == $numbers[i - 1] ? run + 1 : 1;
                  if (run >= most) {
                      most = run;
                      best = $numbers[i];
                  }
              }
              System.out.println(best);
          }
      }

cpp:
  - verdict: AC
    source: |
      #include <bits/stdc++.h>
      using namespace std;

      int main() {
          int n, x;
          cin >> n;
          map<int, int> $numbers;
          while (n-- && cin >> x) $numbers[x]++;
          int best = 0, most = 0;
          for (auto [value, count] : $numbers) {
              if (count > most) best = value, most = count;
          }
          cout << best << endl;
      }
  - verdict: AC
    source: |
      #include <bits/stdc++.h>
      using namespace std;
      typedef long long ll;

      int main() {
          ios::sync_with_stdio(false);
          cin.tie(nullptr);
          int n;
          cin >> n;
          vector<ll> $numbers(1001);
          for (int i = 0; i < n; i++) {
              ll x;
              cin >> x;
              $numbers[x]++;
          }
          cout << max_element($numbers.begin(), $numbers.end()) - $numbers.begin() << "\n";
          return 0;
      }
  - verdict: AC
    source: |
      // Homework 3: the mode
      #include<bits/stdc++.h>
      using namespace std;

      int $numbers[1001];

      int main() {
          int n, x, best = 0;
          scanf("%d", &n);
          for (int i = 0; i < n; i++) {
              scanf("%d", &x);
              $numbers[x]++;
          }
          for (x = 0; x <= 1000; x++) if ($numbers[x] > $numbers[best]) best = x;
          printf("%d\n", best);
      }
  - verdict: WA
    source: |
      #include <bits/stdc++.h>
      using namespace std;

      int main() {
          int n;
          cin >> n;
          vector<int> $numbers(n);
          for (int &x : $numbers) cin >> x;
          vector<pair<int, int>> pairs;
          for (int x : $numbers) pairs.push_back({count($numbers.begin(), $numbers.end(), x), x});
          sort(pairs.begin(), pairs.end());
          cout << pairs.back().second << endl;
      }
