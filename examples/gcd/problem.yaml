name: Greatest common divisor
languages: [cpp, python]
file_name: gcd.cpp
