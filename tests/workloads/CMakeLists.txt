# Programs that others wrote, on jobs of four sizes. The least is a differential test. The others are for timing, and are
# listed in <build>/workloads.txt. A long job takes ten seconds or more.

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)
set(jars /usr/share/java)
set(junit ${jars}/junit4.jar:${jars}/hamcrest.jar)
set(job_list ${PROJECT_BINARY_DIR}/workloads.txt)
set(corpus_sizes 3 40 1000)

file(WRITE ${job_list} "")

# workload(<name> SIZES <test> <small> <large> <long> [MODES <mode>...] [NEEDS <jar>] ARGS <java argument>...
#          [LONG <java argument>...])
# In the arguments, % stands for the size. LONG takes the place of ARGS in the long job.
function(workload name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NEEDS "SIZES;MODES;ARGS;LONG")
  if(arg_NEEDS AND NOT EXISTS ${jars}/${arg_NEEDS})
    message(STATUS "No workload ${name}: ${jars}/${arg_NEEDS} is missing. scripts/test installs it.")
    return()
  endif()
  set(jobs test small large long)
  foreach(job size IN ZIP_LISTS jobs arg_SIZES)
    if(job STREQUAL long AND arg_LONG)
      set(arg_ARGS ${arg_LONG})
    endif()
    string(REPLACE % ${size} arguments "${arg_ARGS}")
    if(job STREQUAL test)
      godwit_differential_test(workloads/${name} MODES mixed ${arg_MODES} ARGS ${arguments})
    else()
      list(JOIN arguments "\t" line)
      file(APPEND ${job_list} "${name}\t${job}\t${line}\n")
    endif()
  endforeach()
endfunction()

set(sources Bank.java Browse.java Disassemble.java Repeat.java Tour.java)
if(EXISTS ${jars}/junit4.jar)
  list(APPEND sources UnitTests.java)
endif()
godwit_compile_java(java_workloads OUTPUT ${classes} SOURCES ${sources} OPTIONS -cp ${junit})
add_custom_command(
  OUTPUT ${corpus}/3.txt
  COMMAND ${GODWIT_JDK}/bin/java ${CMAKE_CURRENT_SOURCE_DIR}/WriteCorpus.java ${scripts}/Ledger.template ${corpus}
          ${corpus_sizes}
  DEPENDS WriteCorpus.java scripts/Ledger.template
  COMMENT "Writing sources for the compilers to compile"
  VERBATIM)
add_custom_target(java_corpus DEPENDS ${corpus}/3.txt)
add_dependencies(java_workloads java_corpus)

# From the JDK.
set(repeat -cp ${classes} Repeat %)
workload(javac SIZES ${corpus_sizes} 2 MODES stress
         ARGS -m jdk.compiler/com.sun.tools.javac.Main -g -d classes @${corpus}/%.txt
         LONG ${repeat} javac -g -d classes @${corpus}/1000.txt)
workload(javadoc SIZES ${corpus_sizes} 2
         ARGS -m jdk.javadoc/jdk.javadoc.internal.tool.Main -quiet -notimestamp -Xdoclint:none -d pages @${corpus}/%.txt
         LONG ${repeat} javadoc -quiet -notimestamp -Xdoclint:none -d pages @${corpus}/1000.txt)
workload(jar SIZES ${corpus_sizes} 140
         ARGS -m jdk.jartool/sun.tools.jar.Main -c -v -f sources.jar --date 2025-01-01T00:00:00Z
              -C ${corpus}/% .
         LONG ${repeat} jar -c -f sources.jar -C ${corpus}/1000 .)
workload(javap SIZES 20 150 3000 7500 ARGS -cp ${classes} Disassemble %)
workload(jwebserver SIZES 5 100 3000 12000 ARGS -cp ${classes} Browse %)
godwit_differential_test(workloads/tour MODES mixed ARGS -cp ${classes} Tour)

# From Debian.
set(ecj -cp ${jars}/ecj.jar org.eclipse.jdt.internal.compiler.batch.Main -8 -g -proc:none -d classes)
workload(ecj SIZES ${corpus_sizes} 2 NEEDS ecj.jar ARGS ${ecj} ${corpus}/% LONG ${ecj} -repeat % ${corpus}/1000)
workload(rhino SIZES 3 20 600 1100 MODES stress NEEDS js.jar
         ARGS -cp ${jars}/js.jar org.mozilla.javascript.tools.shell.Main -version 200 -opt 9 ${scripts}/routes.js %)
workload(h2 SIZES 3 20 1000 4000 MODES comp NEEDS h2.jar ARGS -cp ${classes}:${jars}/h2.jar Bank jdbc:h2:mem:bank %)
workload(sqlite SIZES 3 20 1000 5400 MODES stress NEEDS sqlite-jdbc.jar
         ARGS --enable-native-access=ALL-UNNAMED -Djava.library.path=/usr/lib/x86_64-linux-gnu/jni
              -cp ${classes}:${jars}/sqlite-jdbc.jar Bank jdbc:sqlite::memory: %)
workload(clojure SIZES 3 20 800 8000 NEEDS clojure-1.11.jar
         ARGS -cp ${jars}/clojure-1.11.jar clojure.main ${scripts}/orders.clj %)
workload(jython SIZES 2 10 300 1200 NEEDS jython.jar
         ARGS --enable-native-access=ALL-UNNAMED -Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true
              -cp ${jars}/jython.jar org.python.util.jython -S -B ${scripts}/spelling.py %)
workload(saxon SIZES 2 10 400 1400 NEEDS Saxon-HE.jar
         ARGS -cp ${jars}/Saxon-HE.jar net.sf.saxon.Transform -it -xsl:${scripts}/catalogue.xsl ?size=%)
workload(junit SIZES 20 500 30000 380000 MODES int comp NEEDS junit4.jar ARGS -cp ${classes}:${junit} UnitTests %)
