<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
        "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is Spotless's. These are the rules that a formatter cannot keep. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="550"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="oneGate"/>
    <property name="files" value="/connect/Admission\.java|/src/test/"/>
  </module>
  <module name="TreeWalker">
    <module name="ImportControl">
      <property name="file" value="checkstyle-layers.xml"/>
      <property name="path" value="/src/(main|cli|agent)/java/(io/)?pqhttp/(?!examples|jmh)"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="id" value="oneGate"/>
      <property name="format" value="new Route\(|Route::new"/>
      <property name="message" value="Only Admission makes a Route, so that no connection goes around it."/>
    </module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="FinalClass"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="ModifierOrder"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="NoFinalizer"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
  </module>
</module>
