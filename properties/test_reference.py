"""Every invariant on every reference. For your own code, name your class or module instead."""

from mlprops import property_tests

TestReferences = property_tests("mlref")
