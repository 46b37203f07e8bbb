package judge.boot;

import java.io.File;
import java.lang.module.*;
import java.net.*;
import java.util.*;
import java.util.zip.*;

/** Starts the runner, with it and JUnit in a module that is not open. No reflection then reaches their insides. */
public final class Sealed {
  private static final String MODULE = "judge.junit";

  public static void main(String[] arguments) throws Exception {
    List<URL> urls = new ArrayList<>();
    Set<String> classes = new HashSet<>(), packages = new HashSet<>(Set.of(MODULE));
    for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
      urls.add(new File(path).toURI().toURL());
      if (path.endsWith(".jar")) addJunitClasses(path, classes);
    }
    for (String name : classes) packages.add(name.substring(0, name.lastIndexOf('.')));
    ModuleDescriptor.Builder descriptor = ModuleDescriptor.newModule(MODULE);
    for (String name : packages) descriptor.exports(name);
    for (String name : classes) descriptor.uses(name); // which of them are services depends on JUnit's version
    ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
    ModuleLayer boot = ModuleLayer.boot();
    Configuration configuration = boot.configuration().resolve(finder(descriptor.build()), ModuleFinder.of(), Set.of(MODULE));
    ModuleLayer.Controller layer = ModuleLayer.defineModules(configuration, List.of(boot), name -> loader);
    Module sealed = layer.layer().findModule(MODULE).get();
    for (Module each : boot.modules()) layer.addReads(sealed, each);
    layer.addReads(sealed, loader.getUnnamedModule());
    Thread.currentThread().setContextClassLoader(loader);
    loader.loadClass(MODULE + ".Runner").getMethod("main", String[].class).invoke(null, (Object) arguments);
  }

  private static void addJunitClasses(String jar, Set<String> classes) throws Exception {
    try (ZipFile zip = new ZipFile(jar)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        boolean isJunit = (name.startsWith("org/junit/") || name.startsWith("junit/")) && name.endsWith(".class");
        if (isJunit && !name.contains("$") && !name.contains("-")) {
          classes.add(name.substring(0, name.lastIndexOf('.')).replace('/', '.'));
        }
      }
    }
  }

  private static ModuleFinder finder(ModuleDescriptor descriptor) {
    ModuleReference reference = new ModuleReference(descriptor, null) {
      @Override
      public ModuleReader open() {
        throw new UnsupportedOperationException("its class loader reads the jars");
      }
    };
    return new ModuleFinder() {
      @Override
      public Optional<ModuleReference> find(String name) {
        return name.equals(MODULE) ? Optional.of(reference) : Optional.empty();
      }

      @Override
      public Set<ModuleReference> findAll() {
        return Set.of(reference);
      }
    };
  }
}
